/** A copy of the element in a <template>. @param {string} selector @param {ParentNode} root */
export function cloneTemplate(selector, root = document) {
  const template = /** @type {HTMLTemplateElement} */ (root.querySelector(selector));
  return /** @type {HTMLElement} */ (template.content.firstElementChild.cloneNode(true));
}
