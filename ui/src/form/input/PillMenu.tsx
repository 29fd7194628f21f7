import { Replace, Shuffle, Trash2, WandSparkles } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Transform } from "../../api/forms";
import { Button } from "../../components/Button";
import { useStep } from "../context";
import { matching } from "../data/fields";
import { labelOfPath } from "../template/labels";
import {
  type Applied,
  FALLBACK,
  type Mapping,
  type Path,
  readMapping,
  writeMapping,
} from "../template/mapping";
import type { Tag } from "../template/pieces";
import { FieldList } from "./FieldList";
import { firstArgument } from "./ParamControl";
import { SearchList } from "./SearchList";
import { TransformRow } from "./TransformRow";

interface Props {
  tag: Tag;
  result: ReactNode;
  /** Undefined removes the pill. */
  onChange: (tag: Tag | undefined) => void;
  onClose: () => void;
}

/** A new transform works on the field itself, so it goes before the closing fallbacks. `raw` counts only when last. */
function added(transforms: Applied[], applied: Applied): Applied[] {
  const staysAfter = applied.name === "raw" ? [] : applied.name === FALLBACK ? ["raw"] : [FALLBACK, "raw"];
  return transforms.toSpliced(
    transforms.findLastIndex(({ name }) => !staysAfter.includes(name)) + 1,
    0,
    applied,
  );
}

export function PillMenu({ tag, result, onChange, onClose }: Props): ReactNode {
  const step = useStep();
  // A formula stays one while it is edited, even if for a moment it reads as a plain field.
  const [formula] = useState(() => !readMapping(tag));
  const [list, setList] = useState<"transforms" | { take: (path: Path) => void }>();
  const [newest, setNewest] = useState<number>();
  const mapping = formula ? undefined : readMapping(tag);
  const change = (changes: Partial<Mapping>): void => onChange(writeMapping({ ...mapping!, ...changes }));

  function add({ name, params }: Pick<Transform, "name" | "params">): void {
    const applied = { name, args: params.filter(({ required }) => required).map(firstArgument) };
    const transforms = added(mapping!.transforms, applied);
    change({ transforms });
    setNewest(params.length > 0 ? transforms.indexOf(applied) : undefined);
    setList(undefined);
  }

  const all = step.catalog.transforms;
  if (list === "transforms") {
    const offered = all
      .filter(({ name }) => name !== FALLBACK)
      .map((transform) => ({
        ...transform,
        label: transform.title,
        detail: transform.description.replaceAll("`", ""),
      }));
    return (
      <SearchList
        label="Search the transforms"
        stacked
        find={(search) =>
          search ? matching(offered, search).map((found) => ({ ...found, group: "" })) : offered
        }
        onPick={(transform) => add(transform)}
      />
    );
  }
  if (list) {
    return (
      <FieldList
        onPick={(path) => {
          list.take(path);
          setList(undefined);
        }}
      />
    );
  }

  return (
    <div className="pill-menu">
      {mapping ? (
        <>
          <div className="pill-menu-field">
            <strong className="clip">{labelOfPath(mapping.path, step)}</strong>
            <Button look="quiet" icon={Replace} onClick={() => setList({ take: (path) => change({ path }) })}>
              Use another field
            </Button>
          </div>
          {mapping.transforms.map((applied, index) => (
            <TransformRow
              key={`${index} ${applied.name}`}
              applied={applied}
              autoFocus={index === newest}
              onChange={(changed) =>
                change({ transforms: mapping.transforms.toSpliced(index, 1, ...(changed ? [changed] : [])) })
              }
              onWantField={(take) => setList({ take })}
            />
          ))}
          <div className="pill-menu-actions">
            <Button
              icon={WandSparkles}
              autoFocus={newest === undefined}
              onClick={() => setList("transforms")}
            >
              Add a transform
            </Button>
            <Button icon={Shuffle} onClick={() => add(all.find(({ name }) => name === FALLBACK)!)}>
              Add a fallback
            </Button>
          </div>
        </>
      ) : (
        <label className="field">
          <strong>Formula</strong>
          <textarea
            defaultValue={tag.source}
            spellCheck={false}
            onBlur={({ target }) => target.value !== tag.source && onChange({ source: target.value })}
          />
        </label>
      )}
      <div className="pill-menu-result">{result}</div>
      <div className="pill-menu-end">
        <Button
          look="quiet"
          icon={Trash2}
          onClick={() => {
            onChange(undefined);
            onClose();
          }}
        >
          Remove
        </Button>
        <Button onClick={onClose}>Done</Button>
      </div>
    </div>
  );
}
