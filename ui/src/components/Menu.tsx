import { Menu as Base } from "@base-ui/react/menu";
import { Ellipsis, type LucideIcon } from "lucide-react";
import { memo, type ReactNode } from "react";

import { useStable } from "../form/useStable";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  disabled?: boolean;
  onPick: () => void;
}

interface Props {
  itemsNow: () => MenuItem[];
}

/** The actions that are needed too seldom for a button each. */
export function Menu({ label, items }: { label: string; items: MenuItem[] }): ReactNode {
  return <Closed label={label} itemsNow={useStable(() => items)} />;
}

// A long zap has hundreds, which typing must not draw again.
const Closed = memo(function Closed({ label, itemsNow }: Props & { label: string }): ReactNode {
  return (
    <Base.Root modal={false}>
      <Base.Trigger className="button quiet icon-only" aria-label={label} title={label}>
        <Ellipsis />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner align="end" sideOffset={4}>
          <Base.Popup className="action-menu">
            <Items itemsNow={itemsNow} />
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
});

function Items({ itemsNow }: Props): ReactNode {
  return itemsNow().map(({ label, icon: Icon, disabled }, index) => (
    <Base.Item key={label} disabled={disabled} onClick={() => itemsNow()[index]?.onPick()}>
      <Icon />
      {label}
    </Base.Item>
  ));
}
