import { Telescope } from "lucide-react";

/** Pages made for one service. Each is in the navigation while a connection of one of its types exists. */
export const SERVICE_SECTIONS = [
  { href: "/explorer", label: "Explorer", Icon: Telescope, types: ["salesforce", "sql"] },
];
