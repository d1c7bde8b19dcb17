import { csrfToken } from "./requests.js";

const domNode = document.querySelector(".swagger");

window.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  // With every group open, it draws only the routes that are in view.
  docExpansion: "none",
  // It would send the schema to an outside validator.
  validatorUrl: null,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrfToken() } }),
});
