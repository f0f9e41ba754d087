# A study for `educe study serve`. Edit it freely until the first person enrols; then it is frozen.
version: 1
title: The Island Game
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
    explanation: proof
concepts:
  - name: win_1
    window: no effect
    because: it is no cheaper to run than a solution from the primitives, so it offers no shortcut
    conditions:
      - you complete a triplet
  - name: win_2
    window: beneficial
    because: it takes 2 clauses, and costs 14.8% of what a solution from the primitives does
    conditions:
      - you have two pairs
      - the opponent has no pair
  - name: win_3
    window: harmful
    because: it takes 7 clauses, and people are taken to manage 4 at once
    conditions:
      - you have one pair
      - the opponent blocks your pair
      - you have two pairs
      - the opponent has no pair
# An item may have your own text and picture. Its key, traps and weights never reach a browser.
blocks:
  - name: rules
    title: How to play
    text: |
      You play Blue against Orange. You take turns to capture one free territory. There are three islands, with three territories each. Every territory holds one or more resources: Castle, Forest, Cornfield, Water or Fish.

      The first player to get a triplet wins. A triplet is:

      - all three territories of one island, or
      - all three territories that hold the same resource.

      A pair is two territories of a triplet, when the third is still free.
    practice: true
  - name: pre-test
    phase: pre
    title: 'Part 1: first games'
    text: |
      You will see games that have already begun. In each it is your turn, and you can be sure of winning if you choose well. Choose the territory that leads to a win, however Orange replies.

      Each question has one try, and in this part you are not told whether you were right.
    help: |
      You play Blue against Orange. You take turns to capture one free territory. There are three islands, with three territories each. Every territory holds one or more resources: Castle, Forest, Cornfield, Water or Fish.

      The first player to get a triplet wins. A triplet is:

      - all three territories of one island, or
      - all three territories that hold the same resource.

      A pair is two territories of a triplet, when the third is still free.
    question: You play Blue. Which free territory makes sure that you win?
    items:
      - id: win_1-pre-1
        concept: win_1
        board: eoxxeexoo
        key: ["0", "4"]
        traps: {1: ["5"]}
      - id: win_1-pre-2
        concept: win_1
        board: oeeexoxox
        key: ["2"]
        traps: {1: ["1", "3"]}
      - id: win_1-pre-3
        concept: win_1
        board: ooeeexoxx
        key: ["2"]
        traps: {1: ["3", "4"]}
      - id: win_1-pre-4
        concept: win_1
        board: ooeexxeox
        key: ["2", "3"]
        traps: {1: ["6"]}
      - id: win_1-pre-5
        concept: win_1
        board: xoooxxeee
        key: ["8"]
        traps: {1: ["6", "7"]}
      - id: win_2-pre-1
        concept: win_2
        board: eexeeooex
        key: ["0"]
        traps: {1: ["1", "3", "4", "7"]}
      - id: win_2-pre-2
        concept: win_2
        board: eeoexoxee
        key: ["8"]
        traps: {2: ["0", "7"]}
      - id: win_2-pre-3
        concept: win_2
        board: eeeeeooxx
        key: ["4"]
        traps: {1: ["0", "1", "2", "3"]}
      - id: attention-1
        attention: true
        question: This question only checks that you are reading. Please choose “Sometimes”.
        options: [Never, Sometimes, Often, Always]
        key: [Sometimes]
      - id: win_2-pre-4
        concept: win_2
        board: oeeexoeex
        key: ["6", "7"]
        traps: {1: ["1", "2", "3"]}
      - id: win_2-pre-5
        concept: win_2
        board: eoexeeoex
        key: ["4", "5"]
        traps: {1: ["0", "2", "7"]}
      - id: win_3-pre-1
        concept: win_3
        board: xeeeeeeeo
        key: ["2", "6"]
        traps: {1: ["4", "5", "7"], 2: ["1", "3"], 3: ["1", "3"]}
      - id: win_3-pre-2
        concept: win_3
        board: eeeeexoee
        key: ["8"]
        traps: {1: ["0", "1", "7"], 2: ["2", "3", "4"], 3: ["2", "3", "4"], 4: ["4"]}
      - id: win_3-pre-3
        concept: win_3
        board: eeeeeexeo
        key: ["0", "2", "3"]
        traps: {1: ["1", "5", "7"], 2: ["4"], 3: ["4"], 4: ["4"]}
      - id: win_3-pre-4
        concept: win_3
        board: eeeoeeexe
        key: ["4", "6"]
        traps: {1: ["0", "2", "5"], 2: ["1", "8"], 3: ["1", "8"], 4: ["8"]}
      - id: win_3-pre-5
        concept: win_3
        board: xeeeeeeoe
        key: ["2", "4", "6"]
        traps: {1: ["5"], 2: ["1", "3", "8"], 3: ["1", "3", "8"], 4: ["3", "8"]}
  - name: training
    phase: train
    title: 'Part 2: learning'
    text: |
      Now you can learn how to win. In each game two territories have a star. One leads to a win, and the other does not.

      After you choose, you are shown which was right. You have two minutes to study that. A test on new games follows.
    help: |
      You play Blue against Orange. You take turns to capture one free territory. There are three islands, with three territories each. Every territory holds one or more resources: Castle, Forest, Cornfield, Water or Fish.

      The first player to get a triplet wins. A triplet is:

      - all three territories of one island, or
      - all three territories that hold the same resource.

      A pair is two territories of a triplet, when the third is still free.
    question: You play Blue. Which of the two territories with a star makes sure that you win?
    feedback_seconds: 120
    items:
      - id: win_1-train-1
        concept: win_1
        board: eeoxxexoo
        options: ["0", "1"]
        key: ["0"]
        traps: {1: ["1"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you complete a triplet.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: 'You take the Castle of Island 1. That makes a triplet: Castle.'
                    board: xeoxxexoo
                    marked: [0, 3, 6]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Forest of Island 1. That makes no triplet.
                    fails: true
                    board: exoxxexoo
                    marked: [1]
      - id: win_1-train-2
        concept: win_1
        board: eoxoxeoex
        options: ["0", "7"]
        key: ["0"]
        traps: {1: ["7"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you complete a triplet.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: 'You take the Castle of Island 1. That makes a triplet: Water.'
                    board: xoxoxeoex
                    marked: [0, 4, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Forest of Island 3. That makes no triplet.
                    fails: true
                    board: eoxoxeoxx
                    marked: [7]
      - id: win_1-train-3
        concept: win_1
        board: xoexxoeeo
        options: ["2", "6"]
        key: ["6"]
        traps: {1: ["2"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you complete a triplet.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: 'You take the Castle of Island 3. That makes a triplet: Castle.'
                    board: xoexxoxeo
                    marked: [0, 3, 6]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Cornfield of Island 1. That makes no triplet.
                    fails: true
                    board: xoxxxoeeo
                    marked: [2]
      - id: win_2-train-1
        concept: win_2
        board: oexeeeexo
        options: ["3", "4"]
        key: ["4"]
        explanations:
          proof:
            headline: 'To win, follow these steps: you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Forest of Island 2. You have two pairs (Forest and Fish). Orange has no pair.
                    board: oexexeexo
                    marked: [1, 2, 4, 6, 7]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Castle of Island 2. You have no pair, where the rule needs two pairs.
                    fails: true
                    board: oexxeeexo
                    marked: [3]
      - id: win_2-train-2
        concept: win_2
        board: xeoeoeexe
        options: ["1", "6"]
        key: ["6"]
        explanations:
          proof:
            headline: 'To win, follow these steps: you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Castle of Island 3. You have two pairs (Island 3 and Castle). Orange has no pair.
                    board: xeoeoexxe
                    marked: [0, 3, 6, 7, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Forest of Island 1. You have no pair, where the rule needs two pairs.
                    fails: true
                    board: xxoeoeexe
                    marked: [1]
      - id: win_2-train-3
        concept: win_2
        board: oeeeoxexe
        options: ["3", "8"]
        key: ["8"]
        explanations:
          proof:
            headline: 'To win, follow these steps: you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Cornfield of Island 3. You have two pairs (Island 3 and Cornfield). Orange has no pair.
                    board: oeeeoxexx
                    marked: [2, 5, 6, 7, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Castle of Island 2. You have no pair, where the rule needs two pairs.
                    fails: true
                    board: oeexoxexe
                    marked: [3]
      - id: win_3-train-1
        concept: win_3
        board: eoeexeeee
        options: ["5", "7"]
        key: ["5"]
        traps: {1: ["7"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you have one pair, the opponent blocks your pair, you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Cornfield of Island 2. You have one pair (Island 2).
                    board: eoeexxeee
                    marked: [3, 4, 5]
                  - text: Orange takes the Castle of Island 2. You have no pair.
                    board: eoeoxxeee
                    marked: [3]
                  - text: You take the Cornfield of Island 1. You have two pairs (Cornfield and Fish). Orange has no pair.
                    board: eoxoxxeee
                    marked: [2, 4, 5, 6, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Forest of Island 3. You have no pair, where the rule needs one pair.
                    fails: true
                    board: eoeexeexe
                    marked: [7]
      - id: win_3-train-2
        concept: win_3
        board: eeeeeoeex
        options: ["0", "7"]
        key: ["7"]
        traps: {2: ["0"], 3: ["0"], 4: ["0"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you have one pair, the opponent blocks your pair, you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Forest of Island 3. You have one pair (Island 3).
                    board: eeeeeoexx
                    marked: [6, 7, 8]
                  - text: Orange takes the Castle of Island 3. You have no pair.
                    board: eeeeeooxx
                    marked: [6]
                  - text: You take the Forest of Island 2. You have two pairs (Forest and Water). Orange has no pair.
                    board: eeeexooxx
                    marked: [0, 1, 4, 7, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Castle of Island 1. You have one pair (Water).
                    board: xeeeeoeex
                    marked: [0, 4, 8]
                  - text: Orange takes the Forest of Island 2. You have no pair.
                    board: xeeeooeex
                    marked: [4]
                  - text: You take the Castle of Island 3. You have two pairs (Island 3 and Castle). Orange has one pair (Island 2), where the rule needs no pair.
                    fails: true
                    board: xeeeooxex
                    marked: [0, 3, 4, 5, 6, 7, 8]
      - id: win_3-train-3
        concept: win_3
        board: eexeeeoee
        options: ["0", "1"]
        key: ["0"]
        traps: {2: ["1"], 3: ["1"]}
        explanations:
          proof:
            headline: 'To win, follow these steps: you have one pair, the opponent blocks your pair, you have two pairs and the opponent has no pair.'
            walks:
              - title: Why the right move wins
                right: true
                frames:
                  - text: You take the Castle of Island 1. You have one pair (Island 1).
                    board: xexeeeoee
                    marked: [0, 1, 2]
                  - text: Orange takes the Forest of Island 1. You have no pair.
                    board: xoxeeeoee
                    marked: [1]
                  - text: You take the Cornfield of Island 3. You have two pairs (Cornfield and Water). Orange has no pair.
                    board: xoxeeeoex
                    marked: [0, 2, 4, 5, 8]
              - title: Why the other move does not
                right: false
                frames:
                  - text: You take the Forest of Island 1. You have one pair (Island 1).
                    board: exxeeeoee
                    marked: [0, 1, 2]
                  - text: Orange takes the Castle of Island 1. You have no pair.
                    board: oxxeeeoee
                    marked: [0]
                  - text: You take the Castle of Island 2. You have no pair, where the rule needs two pairs.
                    fails: true
                    board: oxxxeeoee
                    marked: [3]
  - name: post-test
    phase: post
    title: 'Part 3: test'
    text: |
      Here are some new games. Use what you have learned to choose the territory that leads to a win, however Orange replies.

      Each question has one try, and you are not told whether you were right.
    help: |
      You play Blue against Orange. You take turns to capture one free territory. There are three islands, with three territories each. Every territory holds one or more resources: Castle, Forest, Cornfield, Water or Fish.

      The first player to get a triplet wins. A triplet is:

      - all three territories of one island, or
      - all three territories that hold the same resource.

      A pair is two territories of a triplet, when the third is still free.
    question: You play Blue. Which free territory makes sure that you win?
    items:
      - id: win_1-post-1
        concept: win_1
        board: xxeoeooex
        key: ["2", "4"]
        traps: {1: ["7"]}
      - id: win_1-post-2
        concept: win_1
        board: xoeoxexeo
        key: ["2"]
        traps: {1: ["5", "7"]}
      - id: win_1-post-3
        concept: win_1
        board: eooxeexxo
        key: ["0"]
        traps: {1: ["4", "5"]}
      - id: win_1-post-4
        concept: win_1
        board: eooxxexoe
        key: ["0", "5"]
        traps: {1: ["8"]}
      - id: win_1-post-5
        concept: win_1
        board: exoexoeox
        key: ["0"]
        traps: {1: ["3", "6"]}
      - id: win_2-post-1
        concept: win_2
        board: oeeeeexox
        key: ["2"]
        traps: {1: ["1", "3", "4", "5"]}
      - id: win_2-post-2
        concept: win_2
        board: eexoxeoee
        key: ["0"]
        traps: {2: ["1", "8"]}
      - id: win_2-post-3
        concept: win_2
        board: eoxeexeeo
        key: ["4"]
        traps: {1: ["0", "3", "6", "7"]}
      - id: attention-2
        attention: true
        question: This question only checks that you are reading. Please choose “Often”.
        options: [Never, Sometimes, Often, Always]
        key: [Often]
      - id: win_2-post-4
        concept: win_2
        board: eeoexexoe
        key: ["0", "3"]
        traps: {1: ["1", "5", "8"]}
      - id: win_2-post-5
        concept: win_2
        board: exooeeeex
        key: ["4", "7"]
        traps: {1: ["0", "5", "6"]}
      - id: win_3-post-1
        concept: win_3
        board: eeoeeexee
        key: ["0", "8"]
        traps: {1: ["1", "4", "5"], 2: ["3", "7"], 3: ["3", "7"]}
      - id: win_3-post-2
        concept: win_3
        board: eeexeeeeo
        key: ["6"]
        traps: {1: ["1", "2", "7"], 2: ["0", "4", "5"], 3: ["0", "4", "5"], 4: ["4"]}
      - id: win_3-post-3
        concept: win_3
        board: eeoeeeeex
        key: ["0", "6", "7"]
        traps: {1: ["1", "3", "5"], 2: ["4"], 3: ["4"], 4: ["4"]}
      - id: win_3-post-4
        concept: win_3
        board: eeexeeeoe
        key: ["4", "6"]
        traps: {1: ["1", "2", "8"], 2: ["0", "5"], 3: ["0", "5"], 4: ["0"]}
      - id: win_3-post-5
        concept: win_3
        board: eeeoeeeex
        key: ["2", "4", "6"]
        traps: {1: ["1"], 2: ["0", "5", "7"], 3: ["0", "5", "7"], 4: ["0", "7"]}
  - name: reasons
    phase: written
    title: 'Part 4: in your own words'
    question: Why did you choose it? Explain it as you would to a friend who is learning the game.
    items:
      - id: win_1-post-1-reasons
        concept: win_1
        about: win_1-post-1
      - id: win_1-post-2-reasons
        concept: win_1
        about: win_1-post-2
      - id: win_2-post-1-reasons
        concept: win_2
        about: win_2-post-1
      - id: win_2-post-2-reasons
        concept: win_2
        about: win_2-post-2
      - id: win_3-post-1-reasons
        concept: win_3
        about: win_3-post-1
      - id: win_3-post-2-reasons
        concept: win_3
        about: win_3-post-2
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
