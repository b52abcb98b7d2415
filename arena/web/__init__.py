"""The site's pages. A view parses, calls the domain and renders a template from `templates/`."""
