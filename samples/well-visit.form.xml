<?xml version="1.0" encoding="UTF-8"?>
<h:html xmlns="http://www.w3.org/2002/xforms" xmlns:h="http://www.w3.org/1999/xhtml"
    xmlns:jr="http://openrosa.org/javarosa" xmlns:entities="http://www.opendatakit.org/xforms/entities">
  <h:head>
    <h:title>Visit to a well</h:title>
    <model entities:entities-version="2024.1.0">
      <instance>
        <data id="well-visit" version="1">
          <well/>
          <before/>
          <condition/>
          <repair/>
          <meta>
            <instanceID/>
            <entity dataset="wells" id="" update="1" baseVersion="" trunkVersion="" branchId=""/>
          </meta>
        </data>
      </instance>
      <instance id="wells" src="jr://file-csv/wells.csv"/>
      <bind nodeset="/data/well" type="string" required="true()"/>
      <bind nodeset="/data/before" type="string" calculate="instance('wells')/root/item[name=/data/well]/condition"/>
      <bind nodeset="/data/condition" type="string" required="true()" entities:saveto="condition"/>
      <bind nodeset="/data/repair" type="string" relevant="/data/condition = 'broken'" entities:saveto="repair"/>
      <bind nodeset="/data/meta/instanceID" type="string" readonly="true()" jr:preload="uid"/>
      <bind nodeset="/data/meta/entity/@id" type="string" readonly="true()" calculate="/data/well"/>
      <bind nodeset="/data/meta/entity/@baseVersion" type="string" readonly="true()"
        calculate="instance('wells')/root/item[name=/data/well]/__version"/>
      <bind nodeset="/data/meta/entity/@trunkVersion" type="string" readonly="true()"
        calculate="instance('wells')/root/item[name=/data/well]/__trunkVersion"/>
      <bind nodeset="/data/meta/entity/@branchId" type="string" readonly="true()"
        calculate="instance('wells')/root/item[name=/data/well]/__branchId"/>
    </model>
  </h:head>
  <h:body>
    <select1 ref="/data/well">
      <label>Which well?</label>
      <itemset nodeset="instance('wells')/root/item"><value ref="name"/><label ref="label"/></itemset>
    </select1>
    <select1 ref="/data/condition">
      <label>Condition today</label>
      <hint>Last time it was <output value="/data/before"/>.</hint>
      <item><label>Working</label><value>working</value></item>
      <item><label>Broken</label><value>broken</value></item>
      <item><label>Dry</label><value>dry</value></item>
    </select1>
    <input ref="/data/repair"><label>What must be repaired?</label></input>
  </h:body>
</h:html>
