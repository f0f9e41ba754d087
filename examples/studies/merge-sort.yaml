# A study for `educe study serve`. Edit it freely until the first person enrols; then it is frozen.
version: 1
title: Putting fruit in order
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
people_per_arm: 32
# After so long a silence, a person's place in their arm is given out again.
abandon_minutes: 30
seed: 0
# Who is left out of the analysis. A 0 turns a rule off.
exclude:
  attention_failures: 2
  median_seconds_below: 1.5
  aptitude_deviations: 1
# Prolific completion codes, or URLs, to send people to at the end.
completion:
  finished: ""
  failed_attention: ""
  withdrew: ""
# An arm with no explanation learns from the examples alone.
arms:
  - name: self-learning, merge first
    order: merge first
  - name: machine-aided, merge first
    explanation: proof
    order: merge first
  - name: self-learning, sort first
    order: sort first
  - name: machine-aided, sort first
    explanation: proof
    order: sort first
orders:
  merge first: [puzzles, merge training, merge test, sort training, break, sort test, methods, background]
  sort first: [puzzles, sort training, merge training, merge test, break, sort test, methods, background]
concepts:
  - name: merger
    window: no effect
    because: it is no cheaper to run than a solution from the primitives, so it offers no shortcut
    conditions:
      - compare the lightest fruit of each box
      - add the rest when one box is empty
  - name: sorter
    conditions:
      - merge two ordered groups into one
      - repeat until a single group is left
# An item may have your own text and picture. Its key, traps and weights never reach a browser.
blocks:
  - name: puzzles
    phase: aptitude
    title: Puzzles
    text: |
      First come some puzzles. Each is a grid of shapes with one cell missing. Choose what belongs in that cell.

      You have 30 seconds for each.
    question: What belongs in the place of the question mark?
    seconds: 30
    items:
      - id: puzzle-1
        table:
          - [▲, ▲▲, ▲▲▲]
          - [●, ●●, ●●●]
          - [■, ■■, '?']
        options: [▲, △△△, ■■■, □]
        key: [■■■]
      - id: puzzle-2
        table:
          - [□□, △△, ○○]
          - [□□□, △△△, ○○○]
          - [□, △, '?']
        options: [□□, ○, ■, ●●]
        key: [○]
      - id: puzzle-3
        table:
          - [■■■, ▲▲▲, ●●●]
          - [△△△, ○○○, □□□]
          - [●●●, ■■■, '?']
        options: [○○○, △, ●, ▲▲▲]
        key: [▲▲▲]
      - id: puzzle-4
        table:
          - [△△△, ○, □□]
          - [○○○, □, △△]
          - [□□□, △, '?']
        options: [□□□, ○○, ■■, ●●●]
        key: [○○]
      - id: puzzle-5
        table:
          - [●●, ○, ●●●]
          - [■■■, □□, ■]
          - [▲, △△△, '?']
        options: [▲▲, ○○, ●●●, △△△]
        key: [▲▲]
      - id: puzzle-6
        table:
          - [●●●, ▲, ■■]
          - [■, ●●, ▲▲▲]
          - [▲▲, ■■■, '?']
        options: [●, ■■, ○○, □]
        key: [●]
      - id: puzzle-7
        table:
          - [▲▲, ○, ■■■]
          - [□□, ▲, ○○○]
          - [●●, □, '?']
        options: [▲▲▲, △, ●, ○○○]
        key: [▲▲▲]
      - id: puzzle-8
        table:
          - [▲▲, ●●●, ■]
          - [○, □□, △△△]
          - [■■■, ▲, '?']
        options: [○○○, ●●, □□, ■■■]
        key: [●●]
      - id: puzzle-9
        table:
          - [□□□, ●●, △]
          - [△△, ■, ○○○]
          - [○, ▲▲▲, '?']
        options: [△△△, ▲▲, □□, ■■■]
        key: [□□]
      - id: puzzle-10
        table:
          - [△, ■■■, ○○]
          - [■■, ○, ▲▲▲]
          - [○○○, ▲▲, '?']
        options: [□, ■■, △△, ▲]
        key: [□]
  - name: merge training
    phase: train
    title: 'Blue star: learning'
    text: |
      The blue star is a task with two boxes of fruit. Within each box, the fruit are already in order from the lightest to the heaviest. The blue star makes one row of all the fruit, from the lightest to the heaviest.

      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.

      You choose between two rows, and are then shown which was right. You have 90 seconds for each question.
    help: |
      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.
    question: Which row has all the fruit in order, from the lightest to the heaviest?
    seconds: 90
    feedback_seconds: 60
    items:
      - id: merger-train-1
        concept: merger
        fruit: [B, A]
        runs: [1, 1]
        options: [B A, A B]
        weights: [2, 1]
        key: [A B]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh B against A. A is lighter, so it comes next.
                    made: [A]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [A, B]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes B too early. A is lighter, so A should come next.
                    fails: true
                    made: [B]
      - id: merger-train-2
        concept: merger
        fruit: [A, C, D, B]
        runs: [2, 2]
        options: [A C D B, A D C B]
        weights: [1, 3, 2, 4]
        key: [A D C B]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh A against D. A is lighter, so it comes next.
                    made: [A]
                  - text: Weigh C against D. D is lighter, so it comes next.
                    made: [A, D]
                  - text: Weigh C against B. C is lighter, so it comes next.
                    made: [A, D, C]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [A, D, C, B]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes C too early. D is lighter, so D should come next.
                    fails: true
                    made: [A, C]
      - id: merger-train-3
        concept: merger
        fruit: [C, B, A, D]
        runs: [2, 2]
        options: [A D C B, A C D B]
        weights: [2, 4, 1, 3]
        key: [A C D B]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh C against A. A is lighter, so it comes next.
                    made: [A]
                  - text: Weigh C against D. C is lighter, so it comes next.
                    made: [A, C]
                  - text: Weigh B against D. D is lighter, so it comes next.
                    made: [A, C, D]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [A, C, D, B]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes D too early. C is lighter, so C should come next.
                    fails: true
                    made: [A, D]
      - id: merger-train-4
        concept: merger
        fruit: [G, D, B, A, F, E, C]
        runs: [4, 3]
        options: [G F D B E A C, G F D B E C A]
        weights: [1, 3, 4, 7, 2, 5, 6]
        key: [G F D B E C A]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh G against F. G is lighter, so it comes next.
                    made: [G]
                  - text: Weigh D against F. F is lighter, so it comes next.
                    made: [G, F]
                  - text: Weigh D against E. D is lighter, so it comes next.
                    made: [G, F, D]
                  - text: Weigh B against E. B is lighter, so it comes next.
                    made: [G, F, D, B]
                  - text: Weigh A against E. E is lighter, so it comes next.
                    made: [G, F, D, B, E]
                  - text: Weigh A against C. C is lighter, so it comes next.
                    made: [G, F, D, B, E, C]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [G, F, D, B, E, C, A]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes A too early. C is lighter, so C should come next.
                    fails: true
                    made: [G, F, D, B, E, A]
      - id: merger-train-5
        concept: merger
        fruit: [A, F, C, D, E, G, B]
        runs: [4, 3]
        options: [A E F G C B D, A E F C G B D]
        weights: [1, 3, 5, 7, 2, 4, 6]
        key: [A E F G C B D]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh A against E. A is lighter, so it comes next.
                    made: [A]
                  - text: Weigh F against E. E is lighter, so it comes next.
                    made: [A, E]
                  - text: Weigh F against G. F is lighter, so it comes next.
                    made: [A, E, F]
                  - text: Weigh C against G. G is lighter, so it comes next.
                    made: [A, E, F, G]
                  - text: Weigh C against B. C is lighter, so it comes next.
                    made: [A, E, F, G, C]
                  - text: Weigh D against B. B is lighter, so it comes next.
                    made: [A, E, F, G, C, B]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [A, E, F, G, C, B, D]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes C too early. G is lighter, so G should come next.
                    fails: true
                    made: [A, E, F, C]
      - id: merger-train-6
        concept: merger
        fruit: [G, A, E, F, B, C, D]
        runs: [4, 3]
        options: [G B C D A E F, B G C D A E F]
        weights: [1, 5, 6, 7, 2, 3, 4]
        key: [G B C D A E F]
        explanations:
          proof:
            headline: Weigh the first fruit of each box, and move the lighter to the row. Repeat until a box is empty.
            walks:
              - title: How the right row is made
                right: true
                frames:
                  - text: Weigh G against B. G is lighter, so it comes next.
                    made: [G]
                  - text: Weigh A against B. B is lighter, so it comes next.
                    made: [G, B]
                  - text: Weigh A against C. C is lighter, so it comes next.
                    made: [G, B, C]
                  - text: Weigh A against D. D is lighter, so it comes next.
                    made: [G, B, C, D]
                  - text: One box is now empty, so the rest of the other follows with no weighing.
                    made: [G, B, C, D, A, E, F]
              - title: Where the other row goes wrong
                right: false
                frames:
                  - text: It takes B too early. G is lighter, so G should come next.
                    fails: true
                    made: [B]
  - name: merge test
    phase: post
    title: 'Blue star: test'
    text: |
      Now do the blue star on your own: type the letters of all the fruit, from the lightest to the heaviest.

      You have 90 seconds for each question, and are not told whether you were right.
    help: |
      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.
    question: Put all the fruit in order, from the lightest to the heaviest.
    seconds: 90
    items:
      - id: merger-post-1
        concept: merger
        fruit: [D, B, C, E, A]
        runs: [3, 2]
        weights: [1, 3, 4, 2, 5]
      - id: merger-post-2
        concept: merger
        fruit: [A, B, D, E, C]
        runs: [3, 2]
        weights: [1, 2, 5, 3, 4]
      - id: merger-post-3
        concept: merger
        fruit: [A, C, D, F, B, E]
        runs: [3, 3]
        weights: [1, 4, 5, 2, 3, 6]
      - id: merger-post-4
        concept: merger
        fruit: [C, D, E, A, G, F, B]
        runs: [4, 3]
        weights: [1, 4, 5, 6, 2, 3, 7]
      - id: merger-post-5
        concept: merger
        fruit: [C, D, E, G, B, A, F]
        runs: [4, 3]
        weights: [2, 5, 6, 7, 1, 3, 4]
      - id: attention-1
        attention: true
        question: This question only checks that you are reading. Please choose “Sometimes”.
        options: [Never, Sometimes, Often, Always]
        key: [Sometimes]
  - name: sort training
    phase: train
    title: 'Purple diamond: learning'
    text: |
      The purple diamond is a task with a pile of fruit in no order. It makes one row of them, from the lightest to the heaviest.

      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.

      You type the row, and can change it as you go. Then you are shown the right one, and how often a robot needed the balance. You have five minutes for each question.
    help: |
      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.
    question: Put all the fruit in order, from the lightest to the heaviest.
    seconds: 300
    feedback_seconds: 60
    items:
      - id: sorter-train-1
        concept: sorter
        fruit: [A, B, F, C, D, E]
        weights: [5, 3, 2, 1, 6, 4]
        robot: 10
      - id: sorter-train-2
        concept: sorter
        fruit: [F, C, D, E, A, G, B]
        weights: [3, 4, 7, 5, 6, 1, 2]
        robot: 13
      - id: sorter-train-3
        concept: sorter
        fruit: [G, H, B, F, E, A, C, D]
        weights: [8, 3, 2, 6, 5, 4, 7, 1]
        robot: 17
      - id: sorter-train-4
        concept: sorter
        fruit: [G, B, D, H, F, C, I, E, J, A]
        weights: [6, 8, 10, 1, 5, 4, 2, 7, 3, 9]
        robot: 26
  - name: break
    title: A break
    text: |
      Take a short break if you like. Please come back within ten minutes.
  - name: sort test
    phase: post
    title: 'Purple diamond: test'
    text: |
      Now do the purple diamond on your own: type the letters of all the fruit, from the lightest to the heaviest.

      You have five minutes for each question, and are not told whether you were right.
    help: |
      Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.
    question: Put all the fruit in order, from the lightest to the heaviest.
    seconds: 300
    items:
      - id: sorter-post-1
        concept: sorter
        fruit: [E, F, B, C, A, D]
        weights: [5, 2, 1, 6, 4, 3]
      - id: sorter-post-2
        concept: sorter
        fruit: [F, A, E, D, C, B]
        weights: [1, 2, 6, 3, 5, 4]
      - id: sorter-post-3
        concept: sorter
        fruit: [D, A, C, B, E, G, F]
        weights: [6, 4, 3, 7, 1, 2, 5]
      - id: sorter-post-4
        concept: sorter
        fruit: [D, B, A, E, C, G, F]
        weights: [3, 1, 5, 4, 7, 6, 2]
      - id: attention-2
        attention: true
        question: This question only checks that you are reading. Please choose “Often”.
        options: [Never, Sometimes, Often, Always]
        key: [Often]
      - id: sorter-post-5
        concept: sorter
        fruit: [F, E, B, G, D, C, H, A]
        weights: [1, 4, 7, 8, 5, 2, 3, 6]
      - id: sorter-post-6
        concept: sorter
        fruit: [B, C, F, D, A, G, E, I, H, J]
        weights: [7, 9, 3, 5, 10, 6, 8, 1, 2, 4]
      - id: sorter-post-7
        concept: sorter
        fruit: [A, D, G, H, J, I, B, C, F, E]
        weights: [10, 9, 4, 8, 2, 7, 5, 3, 1, 6]
      - id: sorter-post-8
        concept: sorter
        fruit: [J, F, E, C, H, B, D, A, I, G]
        weights: [9, 6, 8, 10, 1, 7, 5, 3, 2, 4]
  - name: methods
    phase: written
    title: In your own words
    items:
      - id: merger-method
        concept: merger
        question: How did you do the blue star, with its two boxes? Explain it as you would to a friend.
      - id: sorter-method
        concept: sorter
        question: How did you do the purple diamond, with its pile of fruit? Explain it as you would to a friend.
      - id: change
        question: Did your way of doing the purple diamond change as you went on? If so, how?
      - id: transfer
        question: Did what you learned in one task help you in the other? If so, how?
  - name: background
    phase: written
    title: About you
    items:
      - id: age
        question: How old are you?
        options: [18 to 24, 25 to 34, 35 to 49, 50 or older, I prefer not to say]
      - id: programming
        question: Have you studied computer programming?
        options: [No, A little, 'Yes, for a year or more', I prefer not to say]
