import type { Guide } from "../guide";

function server(kind: string, label: string): Guide {
  return {
    label,
    preset: { kind },
    name: "database",
    steps: [
      {
        title: "Say where the database is",
        text: "Whoever runs it can tell you. An empty database is best for a mirror.",
        settings: ["host", "port", "database", "security"],
        needs: ["host", "database"],
      },
      { title: "Enter its user", settings: ["username", "password"], needs: ["username"] },
    ],
  };
}

function single(kind: string, label: string, title: string, setting: string): Guide {
  return {
    label,
    preset: { kind },
    name: "database",
    steps: [{ title, settings: [setting], needs: [setting] }],
  };
}

export const sqlGuides: Guide[] = [
  server("postgres", "PostgreSQL"),
  server("mysql", "MySQL or MariaDB"),
  single("sqlite", "SQLite file", "Name the file", "file"),
  single("url", "A database URL", "Paste the URL", "url"),
];
