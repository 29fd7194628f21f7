# Each night, bring what has changed in four objects to a SQL database, with a table for each.
name: Nightly export to a SQL database
trigger:
  use: schedule.tick
  with: { cron: "0 2 * * *", timezone: America/New_York }
steps:
  - id: objects
    use: loop
    with:
      over: [Account, Contact, Lead, Opportunity]
    steps:
      - id: export
        use: salesforce.export
        connection: crm
        with:
          object: "{{ steps.objects.item }}"
          mode: incremental
          include_deleted: true
      - id: load
        use: sql.load
        connection: warehouse
        with:
          table: "{{ steps.export.table }}"
