<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="c">
<responseDeclaration identifier="R" cardinality="single"><correctResponse><value>B</value></correctResponse></responseDeclaration>
<itemBody><rubricBlock view="scorer">It is B.</rubricBlock><p>H<sub>2</sub>O is</p><choiceInteraction responseIdentifier="R" shuffle="true"><prompt>which?</prompt>
<simpleChoice identifier="A">salt</simpleChoice><simpleChoice identifier="B">water<feedbackInline identifier="B">Right.</feedbackInline></simpleChoice></choiceInteraction></itemBody>
</assessmentItem>
