const root = document.getElementById("reference");
// With no validator, the page asks nothing of any other site.
SwaggerUIBundle({ domNode: root, url: root.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: -1 });
