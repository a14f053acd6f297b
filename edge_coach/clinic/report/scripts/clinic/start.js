// The blocks that the page holds decide what it is: an export, a local report, or the clinic's page.

function start() {
  const plain = (id) => () => unpackJson(fromBase64(blockText(id)));
  if (blockText("sealed-head")) goTo(unlockExportScreen);
  else if (blockText("results")) openReport({ results: plain("results"), traces: plain("traces") });
  else goTo(kept("clinic") ? unlockClinicScreen : welcomeScreen);
}

addEventListener("DOMContentLoaded", start);
