PATIENCE = 240_000


def time_when_playing(page):
    page.wait_for_function("() => document.querySelector('audio').played.length > 0")
    return page.evaluate("() => document.querySelector('audio').played.start(0)")
