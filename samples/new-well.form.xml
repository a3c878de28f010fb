<?xml version="1.0" encoding="UTF-8"?>
<h:html xmlns="http://www.w3.org/2002/xforms" xmlns:h="http://www.w3.org/1999/xhtml"
    xmlns:jr="http://openrosa.org/javarosa" xmlns:entities="http://www.opendatakit.org/xforms/entities">
  <h:head>
    <h:title>New well</h:title>
    <model entities:entities-version="2024.1.0">
      <instance>
        <data id="new-well" version="1">
          <place/>
          <keeper/>
          <condition/>
          <position/>
          <meta>
            <instanceID/>
            <instanceName/>
            <entity dataset="wells" id="" create="1"><label/></entity>
          </meta>
        </data>
      </instance>
      <bind nodeset="/data/place" type="string" required="true()"/>
      <bind nodeset="/data/keeper" type="string" entities:saveto="keeper"/>
      <bind nodeset="/data/condition" type="string" required="true()" entities:saveto="condition"/>
      <bind nodeset="/data/position" type="geopoint" entities:saveto="geometry"/>
      <bind nodeset="/data/meta/instanceID" type="string" readonly="true()" jr:preload="uid"/>
      <bind nodeset="/data/meta/instanceName" type="string" calculate="/data/place"/>
      <bind nodeset="/data/meta/entity/@id" type="string" readonly="true()"/>
      <setvalue ref="/data/meta/entity/@id" event="odk-instance-first-load" value="uuid()"/>
      <bind nodeset="/data/meta/entity/label" type="string" readonly="true()" calculate="/data/place"/>
    </model>
  </h:head>
  <h:body>
    <input ref="/data/place"><label>What is the well called?</label></input>
    <input ref="/data/keeper"><label>Who looks after it?</label></input>
    <select1 ref="/data/condition">
      <label>Condition</label>
      <item><label>Working</label><value>working</value></item>
      <item><label>Broken</label><value>broken</value></item>
      <item><label>Dry</label><value>dry</value></item>
    </select1>
    <input ref="/data/position"><label>Position</label></input>
  </h:body>
</h:html>
