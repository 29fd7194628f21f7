# Every night, run a dataflow and then the recipe that builds on it. If the dataflow fails, make a task to look into it.
name: Refresh analytics in order
trigger:
  use: schedule.tick
  with: { cron: "0 2 * * *", timezone: America/New_York }
steps:
  - id: extract
    name: Run the dataflow
    use: analytics.run
    connection: crm
    with: { dataflow: Sales_Extract, on_failure: go_on }
  - id: outcome
    use: paths
    branches:
      - name: It worked
        when:
          all:
            - { left: "{{ steps.extract.succeeded }}", op: is_true }
        steps:
          - id: trends
            name: Run the recipe
            use: analytics.run
            connection: crm
            with: { dataflow: Pipeline_Trends }
      - name: It failed
        fallback: true
        steps:
          - id: task
            use: salesforce.create_record
            connection: crm
            with:
              object: Task
              fields:
                Subject: "Look into the dataflow {{ steps.extract.label }}"
                Description: "It ended with {{ steps.extract.status }}. {{ steps.extract.message }}"
