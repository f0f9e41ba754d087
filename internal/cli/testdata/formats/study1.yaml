# A study for `educe study serve`. Edit it freely until the first person enrols; then it is frozen.
version: 1
title: Learning a rule from examples
# Put the wording that your ethics board approved here, with your name and how to reach you.
consent: |
  We are studying how people learn rules. You will answer some questions, practise with feedback, and then answer some more.

  We record your answers and how long you take. If you came from Prolific, we keep your Prolific id apart from your answers, only to pay you and to let you take part once. We record neither your name nor your network address.

  Taking part is voluntary. You can withdraw on any page, which deletes your answers. If you reload the page or lose your connection, you carry on where you were.

  By agreeing, you confirm that you are 18 or older, that you have read this, and that your answers may be published in a form that does not identify you.
debrief: |
  This study asks whether an explanation from a computer program helps people to learn a rule. Everyone practised on the same examples, but only some people, chosen at random, also saw explanations. We compare how the groups did afterwards.

  Please do not describe the questions to anyone who may take part later.
# The people needed for 80% power at the 5% level, two-sided.
people_per_arm: 64
# After so long a silence, a person's place in their arm is given out again.
abandon_minutes: 30
seed: 0
# Who is left out of the analysis. A 0 turns a rule off.
exclude:
  attention_failures: 2
  median_seconds_below: 1.5
# Prolific completion codes, or URLs, to send people to at the end.
completion:
  finished: ""
  failed_attention: ""
  withdrew: ""
# An arm with no explanation learns from the examples alone.
arms:
  - name: self-learning
  - name: machine-aided
    explanation: rules
concepts:
  - name: churned
    window: no effect
    because: it tests the primitives directly, so it offers no shortcut
    conditions:
      - support_calls is at least 3
      - contract is monthly
      - days_since_login is at least 30
      - autopay is no
      - months is at most 3
      - monthly_fee is at least 60
# An item may have your own text and picture. Its key, traps and weights never reach a browser.
blocks:
  - name: pre-test
    phase: pre
    title: 'Part 1: first impressions'
    text: |
      You will see some cases, one at a time. A rule decides the answer for each. You have not been taught it yet, so just give your best guess.

      Each question has one try, and in this part you are not told whether you were right.
    shuffle: true
    items:
      - id: churned-pre-1
        concept: churned
        table:
          - [support_calls, "0"]
          - [contract, two-year]
          - [days_since_login, "36"]
          - [autopay, no]
          - [months, "7"]
          - [monthly_fee, "69.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [yes]
      - id: churned-pre-2
        concept: churned
        table:
          - [support_calls, "8"]
          - [contract, two-year]
          - [days_since_login, "7"]
          - [autopay, no]
          - [months, "1"]
          - [monthly_fee, "49.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [no]
        traps: {2: [yes], 3: [yes], 6: [yes]}
      - id: attention-1
        attention: true
        question: This question only checks that you are reading. Please choose “Sometimes”.
        options: [Never, Sometimes, Often, Always]
        key: [Sometimes]
  - name: learn churned
    phase: train
    title: 'Part 2: learning'
    text: |
      Now you can learn the rule. After each answer you are shown the right one. Take time to study it, because a test on new cases follows.
    shuffle: true
    explanations:
      rules:
        headline: The first rule that fits a row decides churned.
        rules:
          - conditions:
              - support_calls is at least 3
              - contract is monthly
            conclusion: churned is yes
          - conditions:
              - days_since_login is at least 30
              - autopay is no
            conclusion: churned is yes
          - conditions:
              - months is at most 3
              - monthly_fee is at least 60
            conclusion: churned is yes
          - conditions: []
            conclusion: churned is no
    items:
      - id: churned-train-1
        concept: churned
        table:
          - [support_calls, "0"]
          - [contract, monthly]
          - [days_since_login, "33"]
          - [autopay, no]
          - [months, "9"]
          - [monthly_fee, "79.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [yes]
        explanations:
          rules:
            headline: 'For this case, churned is yes: rule 2 is the first that fits.'
            rules:
              - conditions:
                  - days_since_login is at least 30
                  - autopay is no
                conclusion: churned is yes
      - id: churned-train-2
        concept: churned
        table:
          - [support_calls, "8"]
          - [contract, two-year]
          - [days_since_login, "16"]
          - [autopay, no]
          - [months, "1"]
          - [monthly_fee, "24.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [no]
        traps: {2: [yes], 3: [yes], 6: [yes]}
        explanations:
          rules:
            headline: 'For this case, churned is no: no rule fits, and that is the default.'
            rules:
              - conditions:
                  - support_calls is at least 3
                  - contract is monthly
                conclusion: churned is yes
              - conditions:
                  - days_since_login is at least 30
                  - autopay is no
                conclusion: churned is yes
              - conditions:
                  - months is at most 3
                  - monthly_fee is at least 60
                conclusion: churned is yes
              - conditions: []
                conclusion: churned is no
  - name: post-test
    phase: post
    title: 'Part 3: test'
    text: |
      Here are some new cases. Use what you have learned, and please use no notes or other help.

      Each question has one try, and you are not told whether you were right.
    shuffle: true
    items:
      - id: churned-post-1
        concept: churned
        table:
          - [support_calls, "0"]
          - [contract, monthly]
          - [days_since_login, "78"]
          - [autopay, no]
          - [months, "6"]
          - [monthly_fee, "19.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [yes]
      - id: churned-post-2
        concept: churned
        table:
          - [support_calls, "9"]
          - [contract, two-year]
          - [days_since_login, "15"]
          - [autopay, no]
          - [months, "1"]
          - [monthly_fee, "49.9"]
        question: What is “churned” in this case?
        options: [no, yes]
        key: [no]
        traps: {2: [yes], 3: [yes], 6: [yes]}
      - id: attention-2
        attention: true
        question: This question only checks that you are reading. Please choose “Often”.
        options: [Never, Sometimes, Often, Always]
        key: [Often]
  - name: reasons
    phase: written
    title: 'Part 4: in your own words'
    items:
      - id: churned-reasons
        concept: churned
        about: churned-post-2
        question: How did you decide? Explain it as you would to a friend who has to answer such questions.
