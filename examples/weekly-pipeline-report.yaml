# Each Monday, total the open opportunities by stage, and email the totals as a spreadsheet.
name: Weekly pipeline report by email
trigger:
  use: schedule.tick
  with: { cron: 0 7 * * mon, timezone: America/New_York }
steps:
  - id: export
    use: salesforce.export
    connection: crm
    with:
      object: Opportunity
      fields: [StageName, Amount, Probability, IsClosed]
  - id: open
    use: table.filter
    with:
      table: "{{ steps.export.table }}"
      all:
        - { left: "{{ row.IsClosed }}", op: is_false }
  - id: weighted
    use: table.map
    with:
      table: "{{ steps.open.table }}"
      columns:
        - { name: Weighted, value: "{{ row.Amount | times(row.Probability) | divided_by(100) }}" }
  - id: stages
    use: table.group
    with:
      table: "{{ steps.weighted.table }}"
      by: [StageName]
      totals:
        - { function: count, name: Deals }
        - { function: sum, column: Amount, name: Total }
        - { function: sum, column: Weighted, name: Weighted total }
  - id: report
    use: table.write
    with:
      table: "{{ steps.stages.table }}"
      name: "Pipeline {{ run.started_at | format_date('YYYY-MM-DD') }}"
      labels: true
  - id: send
    use: email.send
    connection: outbox
    with:
      to: sales@example.com
      subject: "Open opportunities: {{ steps.open.row_count }}"
      body: This week's pipeline by stage is attached.
      files: "{{ steps.report.file }}"
