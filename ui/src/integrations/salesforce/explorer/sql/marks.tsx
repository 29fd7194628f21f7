import { type ReactNode, useState } from "react";

import { amountsOf, type Point, scaleOf, timeOf, valueOf } from "./plot";

export const MOST_BARS = 40;
const MOST_DOTS = 60;
const SHORT = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });

const nameOf = ({ label }: Point): string => label ?? "(empty)";

export function Bars({ title, points }: { title: string; points: Point[] }): ReactNode {
  const { percent } = scaleOf(points);
  const amountOf = amountsOf(points);
  return (
    <ul className="bars" aria-label={title}>
      {points.map((point, index) => {
        const [zero, end] = [percent(0), percent(valueOf(point) ?? 0)];
        return (
          <li key={index}>
            <span className="clip" title={nameOf(point)}>
              {nameOf(point)}
            </span>
            <svg aria-hidden>
              <rect x={`${Math.min(zero, end)}%`} width={`${Math.abs(end - zero)}%`} height="100%" rx={2} />
            </svg>
            <span>{amountOf(point)}</span>
          </li>
        );
      })}
    </ul>
  );
}

/** Times lie at their true distances, and other labels at equal ones. */
export function Line(props: { title: string; points: Point[]; isOverTime: boolean }): ReactNode {
  const [pointed, setPointed] = useState<number>();
  const { ticks, percent } = scaleOf(props.points);
  const placed = props.points
    .map((point, index) => ({ ...point, at: props.isOverTime ? timeOf(point.label) : index }))
    .filter((point) => !Number.isNaN(point.at) && valueOf(point) !== undefined)
    .toSorted((a, b) => a.at - b.at);
  const [first, last] = [placed[0], placed.at(-1)];
  if (!first || !last) return <p className="card-foot muted">No row has both a label and a value.</p>;
  const dots = placed.map((point) => ({
    point,
    x: (100 * (point.at - first.at)) / (last.at - first.at || 1),
    y: 100 - percent(valueOf(point) ?? 0),
  }));
  const current = dots[pointed ?? -1];
  const left = props.points.length - dots.length;

  function pointAt(x: number): void {
    const distances = dots.map((dot) => Math.abs(dot.x - x));
    setPointed(distances.indexOf(Math.min(...distances)));
  }

  return (
    <figure className="line-chart">
      <svg
        role="img"
        aria-label={`${props.title}, from ${nameOf(first)} to ${nameOf(last)}. The rows below have its values.`}
        onPointerMove={({ currentTarget, clientX }) => {
          const box = currentTarget.getBoundingClientRect();
          pointAt((100 * (clientX - box.left)) / box.width);
        }}
        onPointerLeave={() => setPointed(undefined)}
      >
        {ticks.map((tick) => (
          <svg key={tick} y={`${100 - percent(tick)}%`}>
            <line x2="100%" />
            <text x={-10}>{SHORT.format(tick)}</text>
          </svg>
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <polyline points={dots.map(({ x, y }) => `${x},${y}`).join(" ")} />
        </svg>
        {dots.map(
          (dot, index) =>
            (dots.length <= MOST_DOTS || dot === current) && (
              <circle key={index} cx={`${dot.x}%`} cy={`${dot.y}%`} r={dot === current ? 5 : 3} />
            ),
        )}
      </svg>
      <figcaption>
        <span>{nameOf(first)}</span>
        {current ? (
          <strong>{`${nameOf(current.point)}: ${amountsOf(props.points)(current.point)}`}</strong>
        ) : (
          left > 0 && <span>Not shown: {left.toLocaleString()} without a label or a value</span>
        )}
        <span>{nameOf(last)}</span>
      </figcaption>
    </figure>
  );
}
