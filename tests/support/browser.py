PATIENCE = 240_000

# `played` cannot tell: after a seek made before the metadata came, Chromium counts it from 0.
NOTE_SEEKS = "addEventListener('seeking', ({target: t}) => (t.soughtTo = t.currentTime), true)"


def time_when_playing(page):
    """Where the player began, once it is moving on from there."""
    page.wait_for_function("""() => {
        const { readyState, seeking, currentTime, soughtTo = 0 } = document.querySelector('audio');
        return readyState > 1 && !seeking && currentTime > soughtTo + 0.01;
    }""")
    return page.evaluate("() => document.querySelector('audio').soughtTo ?? 0")
