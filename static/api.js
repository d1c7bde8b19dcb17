import { csrfToken } from "./requests.js";

const domNode = document.querySelector(".swagger");

window.SwaggerUIBundle({
  domNode,
  url: domNode.dataset.schema,
  // It would send the schema to an outside validator.
  validatorUrl: null,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrfToken() } }),
});
