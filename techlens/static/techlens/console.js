// Comforts only: every page works without this script.

// Another algorithm or question type has other fields, which the server draws.
for (const button of document.querySelectorAll("[data-refresh]")) {
  button.hidden = true;
  const select = button.closest(".panel").querySelector("[name$='.algorithm'], [name$='.type']");
  select.addEventListener("change", () => select.form.requestSubmit(button));
}

// A form shows nothing while it uploads, but a script's request can.
for (const form of document.querySelectorAll("[data-upload]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const bar = form.querySelector("progress");
    const request = new XMLHttpRequest();
    form.querySelector("button").disabled = true;
    bar.hidden = false;
    request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
    request.onloadend = () => {
      const started = request.status === 200 && request.responseURL !== location.href;
      // If it was refused, the plain form fetches the page that says why.
      if (started) location.assign(request.responseURL);
      else form.submit();
    };
    request.open("POST", form.action);
    request.send(new FormData(form));
  });
}
