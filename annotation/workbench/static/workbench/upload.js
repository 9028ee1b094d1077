// Refuses too large an upload before it is sent, and shows how much of a sound one has gone.
export function enableUpload(form) {
  const input = form.querySelector("[type=file]");
  const bar = form.querySelector("progress");
  const { mostBytes, mostFiles } = input.dataset;

  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(
      input.files.length > mostFiles ? `Choose at most ${mostFiles} files, or put them in one ZIP file.`
        : bytes > mostBytes ? `This is more than ${mostBytes / 2 ** 20} MB. Upload it in parts.` : "");
    input.reportValidity();
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    event.submitter.disabled = true;
    bar.hidden = false;
    const request = new XMLHttpRequest();
    request.upload.addEventListener("progress", ({ loaded, total }) => { bar.value = loaded / total; });
    // A refused upload is sent again as a plain form, so that the server's page gives the reason.
    request.addEventListener("loadend", () => (request.status === 200 ? location.assign(request.responseURL) : form.submit()));
    request.open("POST", form.action);
    request.send(new FormData(form));
  });
}
