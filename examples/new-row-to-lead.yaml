# Watches your product's table of sign-ups, and keeps one person in Salesforce for each new row.
name: New database row to lead
trigger:
  use: sql.new_row
  connection: product
  with: { table: signups, every: 1m }
steps:
  - id: plan
    name: Look up the plan
    use: sql.query
    connection: product
    with:
      sql: SELECT name FROM plans WHERE id = :plan
      values: { plan: "{{ trigger.row.plan_id }}" }
  - id: person
    use: salesforce.upsert_person
    connection: crm
    with:
      fields:
        Email: "{{ trigger.row.email }}"
        FirstName: "{{ trigger.row.name | first_name }}"
        LastName: "{{ trigger.row.name | last_name | default('Unknown') }}"
        Company: "{{ trigger.row.company | default('Unknown') }}"
        Description: "Plan: {{ steps.plan.row.name | default('none') }}"
