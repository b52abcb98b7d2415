// Names the controls that Swagger UI leaves unnamed, and lets a keyboard scroll its code blocks.
const page = document.getElementById("swagger-ui");

new MutationObserver(() => {
  for (const control of page.querySelectorAll("tr :is(select, [type=file]):not([aria-label])")) {
    const { paramName, propertyName } = control.closest("tr").dataset;
    control.ariaLabel = paramName ?? propertyName;
  }
  for (const button of page.querySelectorAll(".copy-to-clipboard button")) button.ariaLabel = "Copy";
  for (const code of page.querySelectorAll("pre.microlight")) code.tabIndex = 0;
}).observe(page, { childList: true, subtree: true });
