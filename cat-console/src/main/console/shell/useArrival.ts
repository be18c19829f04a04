import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { place } from "../state/place";

const LONGEST_LOAD_MS = 3000;

/** Does what a browser does when it loads a page: starts from the top, or after Back from where the viewer was. */
export function useArrival(main: RefObject<HTMLElement>): void {
  const page = useRef(place.value.page);

  useEffect(() => {
    const remember = () => history.replaceState({ scrollY }, "");
    addEventListener("click", remember, true);
    return () => removeEventListener("click", remember, true);
  }, []);

  useLayoutEffect(() => {
    const isNewPage = page.current !== place.value.page;
    page.current = place.value.page;
    // The link that was followed may be gone, and the keyboard's place with it.
    if (isNewPage || document.activeElement === document.body) {
      main.current?.focus({ preventScroll: true });
    }
    if (!isNewPage) {
      return undefined;
    }
    const top = (history.state as { scrollY?: number } | null)?.scrollY ?? 0;
    const growth = new ResizeObserver(() => {
      scrollTo(0, top);
      if (scrollY >= top) {
        growth.disconnect();
      }
    });
    growth.observe(document.body);
    const timer = setTimeout(() => growth.disconnect(), LONGEST_LOAD_MS);
    return () => {
      growth.disconnect();
      clearTimeout(timer);
    };
  }, [place.value]);
}
