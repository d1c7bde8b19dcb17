// Ask the server from a script. Resolves to { status, ...its JSON }; `error` is a sentence to show.

export async function ask(address, options = {}) {
  const headers = { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value, ...options.headers };
  try {
    const response = await fetch(address, { ...options, headers });
    return { status: response.status, ...(await response.json()) };
  } catch {
    return { status: 0, error: "The server did not answer as expected. Check that you are logged in, and try again." };
  }
}

export const post = (address, fields) => ask(address, { method: "POST", body: new URLSearchParams(fields) });
