<assessmentItem identifier="e"><responseDeclaration identifier="R" baseType="string"><mapping><mapEntry mapKey="York" mappedValue="1"/><mapEntry mapKey="york" mappedValue="0.5"/></mapping></responseDeclaration>
<itemBody><p>The sun of <textEntryInteraction responseIdentifier="R"/>.</p></itemBody></assessmentItem>
