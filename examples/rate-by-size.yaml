# A sub-zap: any zap can call it with a number of employees, and gets a rating back.
name: Rate a company by its size
trigger:
  use: zap.called
  with:
    inputs:
      - { name: Employees, required: true }
steps:
  - id: size
    use: paths
    branches:
      - name: Large
        when:
          all:
            - { left: "{{ trigger.inputs.Employees }}", op: greater_than, right: 200 }
        steps:
          - { id: hot, use: return, with: { values: { Rating: Hot } } }
      - name: Any other
        fallback: true
        steps:
          - { id: warm, use: return, with: { values: { Rating: Warm } } }
