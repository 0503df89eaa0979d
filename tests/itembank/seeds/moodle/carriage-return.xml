<quiz><question type="shortanswer"><name><text>q</text></name><questiontext format="plain_text"><text>a&#13;
b</text></questiontext><answer fraction="100"><text>a</text></answer></question></quiz>