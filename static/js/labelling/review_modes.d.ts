// JSDoc cannot declare abstract members, so this gives Review those that its subclasses define.
import "./review.js";

declare module "./review.js" {
  interface Review extends ModeRules {}
}
