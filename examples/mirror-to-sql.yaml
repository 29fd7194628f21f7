# Keep a table for each object in PostgreSQL, MySQL or SQLite: all records at first, and then each change as it is made.
name: Mirror Salesforce in a SQL database
trigger:
  use: salesforce.objects_changed
  connection: crm
  with: { objects: [Account, Contact, Lead, Opportunity], refresh_at: "02:00", timezone: America/New_York }
steps:
  - id: export
    name: Read what the mirror lacks
    use: salesforce.export
    connection: crm
    with:
      object: "{{ trigger.object }}"
      mode: "{{ trigger.mode }}"
      include_deleted: true
  - id: load
    name: Write it to the object's table
    use: sql.load
    connection: db
    with:
      table: "{{ steps.export.table }}"
