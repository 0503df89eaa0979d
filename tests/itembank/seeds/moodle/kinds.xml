<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<question type="category"><category><text>$course$/top/Algebra</text></category></question>
<question type="multichoice">
<name><text>Square</text></name><idnumber>alg1</idnumber><single>true</single>
<questiontext format="html"><text><![CDATA[<p>What is 3<sup>2</sup> &times; 1?</p>]]></text></questiontext>
<answer fraction="100"><text>9</text><feedback><text>Yes</text></feedback></answer>
<answer fraction="0" format="html"><text>&lt;b&gt;6&lt;/b&gt;</text></answer>
</question>
<question type="numerical">
<name><text>Near</text></name><questiontext format="plain_text"><text>Is 3 &lt; pi?</text></questiontext>
<answer fraction="100"><text>3.14</text><tolerance>0.01</tolerance></answer>
</question>
<question type="shortanswer">
<name><text>Table</text></name><usecase>0</usecase>
<questiontext><text><![CDATA[<table><tr><td>caf&eacute;</td><td>&#x41;</td></tr></table><ul><li>x<sub>n+1</sub></li></ul>]]></text></questiontext>
<answer fraction="100"><text>a|b</text></answer>
</question>
<question type="truefalse">
<name><text>Fact</text></name><questiontext><text>Zero is even.</text></questiontext>
<answer fraction="100"><text>true</text></answer><answer fraction="0"><text>false</text></answer>
</question>
<question type="multichoice">
<name><text>Picture</text></name><questiontext><text><![CDATA[<img src="a.png">]]></text></questiontext>
</question>
</quiz>
