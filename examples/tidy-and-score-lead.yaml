# Tidies a form's name, phone number and message, finds the region in a table, and rates the lead with a short script.
name: Tidy and score a lead
trigger:
  use: webhook.received
steps:
  - id: country
    name: Find the region
    use: lookup
    with:
      value: "{{ trigger.body.country }}"
      columns: [Code, Region]
      table:
        - [United States, US, Americas]
        - [Canada, CA, Americas]
        - [United Kingdom, GB, Europe]
        - [Germany, DE, Europe]
        - [Japan, JP, Asia]
      fallback: ["", Rest of the world]
  - id: score
    name: Score the lead
    use: code.javascript
    with:
      inputs:
        domain: "{{ trigger.body.email | domain }}"
        employees: "{{ trigger.body.employees | extract_number | default(0) }}"
      code: |
        const personal = ["gmail.com", "outlook.com", "yahoo.com"];
        let score = inputs.domain && !personal.includes(inputs.domain) ? 30 : 0;
        score += Math.min(50, Math.floor(inputs.employees / 5));
        return { score, rating: score >= 60 ? "Hot" : score >= 30 ? "Warm" : "Cold" };
  - id: lead
    use: salesforce.create_lead
    connection: crm
    with:
      fields:
        FirstName: "{{ trigger.body.name | first_name | title }}"
        LastName: "{{ trigger.body.name | last_name | title | default('Unknown') }}"
        Email: "{{ trigger.body.email | lower }}"
        Company: "{{ trigger.body.company | squish | default('Unknown') }}"
        Phone: "{{ trigger.body.phone | phone(steps.country.row.Code, 'international', 'keep') }}"
        NumberOfEmployees: "{{ trigger.body.employees | extract_number }}"
        Rating: "{{ steps.score.result.rating }}"
        Description: "{{ steps.country.row.Region }}, score {{ steps.score.result.score }}. {{ trigger.body.message | html_to_text }}"
