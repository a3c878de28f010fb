<?xml version="1.0"?>
<!-- A made-up form. Its question `assignment` offers each device's own assignments. -->
<h:html xmlns="http://www.w3.org/2002/xforms" xmlns:h="http://www.w3.org/1999/xhtml" xmlns:jr="http://openrosa.org/javarosa">
  <h:head>
    <h:title>Tank check</h:title>
    <model>
      <instance>
        <data id="tank" version="1">
          <assignment/>
          <level/>
          <picture/>
          <meta><instanceID/></meta>
        </data>
      </instance>
      <instance id="assignments" src="jr://file-csv/assignments.csv"/>
      <bind nodeset="/data/assignment" type="string"/>
      <bind nodeset="/data/level" type="int" required="true()" constraint=". &gt;= 0 and . &lt;= 100"/>
      <bind nodeset="/data/picture" type="binary"/>
      <bind nodeset="/data/meta/instanceID" type="string" readonly="true()" jr:preload="uid"/>
    </model>
  </h:head>
  <h:body>
    <select1 ref="/data/assignment">
      <label>Which tank?</label>
      <itemset nodeset="instance('assignments')/root/item"><value ref="name"/><label ref="label"/></itemset>
    </select1>
    <input ref="/data/level"><label>How full is it, in percent?</label></input>
    <upload ref="/data/picture" mediatype="image/*"><label>A picture</label></upload>
  </h:body>
</h:html>
