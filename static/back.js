// Back brings a form's last choices with it, and they are not the ones that its page shows.
export function resetAfterBack(form) {
  addEventListener("pageshow", ({ persisted }) => {
    const [{ type }] = performance.getEntriesByType("navigation");
    // The browser fills the form in again just after this event.
    if (persisted || type === "back_forward") setTimeout(() => form.reset());
  });
}
