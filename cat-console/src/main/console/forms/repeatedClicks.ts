let ignoring = false;

/**
 * Drops the rest of the double click, or of the held key, that is in progress. The first click may have changed the
 * page by then, so that the second would land on the opposite action, or on another row.
 */
export function ignoreRepeats(): void {
  ignoring = true;
}

function dropIfRepeat(event: Event, isRepeat: boolean): void {
  ignoring &&= isRepeat;
  if (ignoring) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("mousedown", (event) => dropIfRepeat(event, event.detail > 1), true);
// A click that a key caused has a detail of 0.
addEventListener("click", (event) => event.detail > 0 && dropIfRepeat(event, event.detail > 1), true);
addEventListener("keydown", (event) => dropIfRepeat(event, event.repeat), true);
