import { useCallback, useLayoutEffect, useRef } from "react";

/** One function that always calls the latest `handler`, so that typing in a row need not redraw the others. */
export function useStable<Value = void, Result = void>(
  handler: (value: Value) => Result,
): (value: Value) => Result {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((value) => latest.current(value), []);
}
