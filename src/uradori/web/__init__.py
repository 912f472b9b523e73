"""The door for the browser: routes under /api, and the page that uses them."""
