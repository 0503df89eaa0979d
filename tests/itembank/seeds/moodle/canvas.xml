<questestinterop><assessment><section><item ident="s"><presentation><material><mattext>Read me.</mattext></material></presentation></item>
<item ident="a" title="Question"><itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>parent_stimulus_item_ident</fieldlabel><fieldentry>s</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>
<presentation><material><mattext texttype="text/html">&lt;p&gt;Pick &lt;u&gt;two&lt;/u&gt;&lt;/p&gt;</mattext></material>
<response_lid><render_choice><response_label ident="1"><mattext>one</mattext></response_label><response_label ident="2"><mattext>two</mattext></response_label></render_choice></response_lid></presentation>
<resprocessing><respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback linkrefid="g"/></respcondition>
<respcondition continue="Yes"><conditionvar><not><varequal>2</varequal></not></conditionvar><displayfeedback linkrefid="w"/></respcondition>
<respcondition><conditionvar><varequal>2</varequal></conditionvar><setvar action="Set">100</setvar></respcondition></resprocessing>
<itemfeedback ident="g"><mattext>Count.</mattext></itemfeedback><itemfeedback ident="w"><mattext>No.</mattext></itemfeedback></item>
<item ident="n" title="Question"><presentation><mattext>Above 1, up to 3</mattext><response_str><render_fib fibtype="Decimal"/></response_str></presentation>
<resprocessing><respcondition><conditionvar><or><varequal>2</varequal><and><vargt>1</vargt><varlte>3</varlte></and></or></conditionvar><setvar>1</setvar></respcondition></resprocessing></item>
</section></assessment></questestinterop>
