// Ask the server from a script. Resolves to { status, ...its JSON }; `error` is a sentence to show.

export const csrfToken = () => document.querySelector("[name=csrfmiddlewaretoken]").value;

export async function ask(address, options = {}) {
  let status = 0;
  try {
    const response = await fetch(address, { ...options, headers: { Accept: "application/json", "X-CSRFToken": csrfToken() } });
    const text = await response.text();
    status = response.redirected ? 401 : response.status;
    return { ...JSON.parse(text), status };
  } catch {
    return { status, error: "The server did not answer as expected. Check that you are logged in, and try again." };
  }
}

export const post = (address, fields) => ask(address, { method: "POST", body: new URLSearchParams(fields) });
