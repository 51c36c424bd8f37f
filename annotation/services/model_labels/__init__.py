"""Labels that a teacher model makes, and people's checks of them."""
