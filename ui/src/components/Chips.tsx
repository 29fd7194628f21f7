import type { ReactNode } from "react";

interface Props {
  label: string;
  options: string[];
  /** Empty for all of them. */
  value: string;
  onChange: (value: string) => void;
}

/** Narrows a list to one of its groups. */
export function Chips({ label, options, value, onChange }: Props): ReactNode {
  return (
    <div className="chips" role="toolbar" aria-label={label}>
      {["", ...options].map((option) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {option || "All"}
        </button>
      ))}
    </div>
  );
}
