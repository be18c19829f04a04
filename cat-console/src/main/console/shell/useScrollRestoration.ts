import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { currentRoute } from "../state/route";

const LONGEST_LOAD_MS = 3000;

/** Does what a browser does when it loads a page: starts from the top, or after Back from where the viewer was. */
export function useScrollRestoration(main: RefObject<HTMLElement>): void {
  const page = useRef(currentRoute.value.page);

  useEffect(() => {
    const remember = () => history.replaceState({ scrollY }, "");
    addEventListener("click", remember, true);
    return () => removeEventListener("click", remember, true);
  }, []);

  useLayoutEffect(() => {
    const isNewPage = page.current !== currentRoute.value.page;
    page.current = currentRoute.value.page;
    // The link that was followed may be gone, and the focus with it.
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
  }, [currentRoute.value]);
}
