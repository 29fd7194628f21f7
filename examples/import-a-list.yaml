# Upload a trade-show spreadsheet. Each person is found by email or becomes a lead, and joins the campaign that you name.
name: Import a list
trigger:
  use: file.uploaded
  with:
    inputs:
      - { name: Campaign, required: true }
steps:
  - id: list
    use: table.read
    with:
      file: "{{ trigger.file }}"
      row_numbers: true
  - id: people
    name: Add the people to the campaign
    use: salesforce.load
    connection: crm
    with:
      table: "{{ steps.list.table }}"
      operation: people
      match_columns: true
      campaign: "{{ trigger.inputs.Campaign }}"
