# Chart your pipeline in Kibana or OpenSearch Dashboards, with a snapshot of each day for trends.
name: Opportunities to a search index
trigger:
  use: schedule.tick
  with: { cron: "0 * * * *" }
steps:
  - id: export
    use: salesforce.export
    connection: crm
    with: { object: Opportunity, mode: full }
  - id: load
    use: search_index.load
    connection: search
    with:
      table: "{{ steps.export.table }}"
      index: opportunities
      snapshot: day
