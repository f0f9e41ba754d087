package compose

// The texts that a new study starts with.
const (
	consent = `We are studying how people learn rules. You will answer some questions, practise with feedback, and then answer some more.

We record your answers and how long you take. If you came from Prolific, we keep your Prolific id apart from your answers, only to pay you and to let you take part once. We record neither your name nor your network address.

Taking part is voluntary. You can withdraw on any page, which deletes your answers. If you reload the page or lose your connection, you carry on where you were.

By agreeing, you confirm that you are 18 or older, that you have read this, and that your answers may be published in a form that does not identify you.
`
	debrief = `This study asks whether an explanation from a computer program helps people to learn a rule. Everyone practised on the same examples, but only some people, chosen at random, also saw explanations. We compare how the groups did afterwards.

Please do not describe the questions to anyone who may take part later.
`
	preText = `You will see some cases, one at a time. A rule decides the answer for each. You have not been taught it yet, so just give your best guess.

Each question has one try, and in this part you are not told whether you were right.
`
	trainText = `Now you can learn the rule. After each answer you are shown the right one. Take time to study it, because a test on new cases follows.
`
	postText = `Here are some new cases. Use what you have learned, and please use no notes or other help.

Each question has one try, and you are not told whether you were right.
`
	reasonsQuestion = "How did you decide? Explain it as you would to a friend who has to answer such questions."
)

const (
	islandRules = `You play Blue against Orange. You take turns to capture one free territory. There are three islands, with three territories each. Every territory holds one or more resources: Castle, Forest, Cornfield, Water or Fish.

The first player to get a triplet wins. A triplet is:

- all three territories of one island, or
- all three territories that hold the same resource.

A pair is two territories of a triplet, when the third is still free.
`
	islandPreText = `You will see games that have already begun. In each it is your turn, and you can be sure of winning if you choose well. Choose the territory that leads to a win, however Orange replies.

Each question has one try, and in this part you are not told whether you were right.
`
	islandTrainText = `Now you can learn how to win. In each game two territories have a star. One leads to a win, and the other does not.

After you choose, you are shown which was right. You have two minutes to study that. A test on new games follows.
`
	islandPostText = `Here are some new games. Use what you have learned to choose the territory that leads to a win, however Orange replies.

Each question has one try, and you are not told whether you were right.
`
)

const (
	aptitudeText = `First come some puzzles. Each is a grid of shapes with one cell missing. Choose what belongs in that cell.

You have 30 seconds for each.
`
	balanceHelp = `Every fruit has a letter and a hidden weight. To weigh two fruit, click them one after the other, or press their letters outside the answer field. The balance says which is lighter. Try to use it as few times as you can.
`
	mergeTrainText = `The blue star is a task with two boxes of fruit. Within each box, the fruit are already in order from the lightest to the heaviest. The blue star makes one row of all the fruit, from the lightest to the heaviest.

` + balanceHelp + `
You choose between two rows, and are then shown which was right. You have 90 seconds for each question.
`
	mergeTestText = `Now do the blue star on your own: type the letters of all the fruit, from the lightest to the heaviest.

You have 90 seconds for each question, and are not told whether you were right.
`
	sortTrainText = `The purple diamond is a task with a pile of fruit in no order. It makes one row of them, from the lightest to the heaviest.

` + balanceHelp + `
You type the row, and can change it as you go. Then you are shown the right one, and how often a robot needed the balance. You have five minutes for each question.
`
	breakText = `Take a short break if you like. Please come back within ten minutes.
`
	sortTestText = `Now do the purple diamond on your own: type the letters of all the fruit, from the lightest to the heaviest.

You have five minutes for each question, and are not told whether you were right.
`
)
