// Comforts only: every page works without this script.
const form = document.getElementById("step");
const page = form?.elements.page.value;
const fields = form ? [...form.elements].filter((f) => f.matches("input:not([type=hidden]), select, textarea")) : [];
const isTickable = (field) => field.type === "radio" || field.type === "checkbox";

// Ticking "cannot say" clears the other boxes, and the other way round.
function keepExclusive({ target }) {
  if (target.type !== "checkbox" || !target.checked) return;
  for (const box of fields) {
    const clashes = "exclusive" in target.dataset || "exclusive" in box.dataset;
    if (box !== target && box.name === target.name && clashes) box.checked = false;
  }
}

// Unsent answers outlive a reload or a lost connection, in this tab only.
function remember() {
  const values = fields.map((field) => (isTickable(field) ? field.checked : field.value));
  sessionStorage.setItem("draft", JSON.stringify({ page, values }));
}

function restore() {
  const draft = JSON.parse(sessionStorage.getItem("draft"));
  if (!draft || draft.page !== page) return sessionStorage.removeItem("draft");
  fields.forEach((field, i) => (field[isTickable(field) ? "checked" : "value"] = draft.values[i]));
}

if (form?.querySelector(".question")) {
  form.addEventListener("input", keepExclusive);
  form.addEventListener("input", remember);
}
restore();

// A wide screen has room for the abstracts.
if (matchMedia("(min-width: 58rem)").matches) {
  for (const abstract of document.querySelectorAll(".beside details")) abstract.open = true;
}
