<?xml version="1.0"?>
<!-- A made-up form for the benchmark, with a repeat in a repeat, photos and a long list. -->
<h:html xmlns="http://www.w3.org/2002/xforms" xmlns:h="http://www.w3.org/1999/xhtml" xmlns:jr="http://openrosa.org/javarosa">
  <h:head>
    <h:title>Households</h:title>
    <model>
      <instance>
        <data id="households" version="1">
          <start/><end/>
          <place><district/><village/><population/><position/><house/></place>
          <water><source/><litres/><treated/><container/></water>
          <member jr:template="">
            <name/><age/><sex/><is_child/><in_school/><weight/>
            <illness jr:template=""><signs/><began/><days/></illness>
          </member>
          <size/><children/><litres_each/><notes/>
          <meta><instanceID/></meta>
        </data>
      </instance>
      <instance id="villages" src="jr://file-csv/villages.csv"/>
      <bind nodeset="/data/start" type="dateTime" jr:preload="timestamp" jr:preloadParams="start"/>
      <bind nodeset="/data/end" type="dateTime" jr:preload="timestamp" jr:preloadParams="end"/>
      <bind nodeset="/data/place/district" type="string" required="true()" constraint="regex(., '^d[0-9]+$')"/>
      <bind nodeset="/data/place/village" type="string" required="true()"/>
      <bind nodeset="/data/place/population" type="int" calculate="instance('villages')/root/item[name = /data/place/village]/population"/>
      <bind nodeset="/data/place/position" type="geopoint" required="true()"/>
      <bind nodeset="/data/place/house" type="binary"/>
      <bind nodeset="/data/water/source" type="string" required="true()"/>
      <bind nodeset="/data/water/litres" type="int" required="true()" constraint=". &gt; 0 and . &lt; 1000"/>
      <bind nodeset="/data/water/treated" type="string"/>
      <bind nodeset="/data/water/container" type="binary"/>
      <bind nodeset="/data/member/name" type="string" required="true()"/>
      <bind nodeset="/data/member/age" type="int" required="true()" constraint=". &gt;= 0 and . &lt; 120"/>
      <bind nodeset="/data/member/sex" type="string" required="true()"/>
      <bind nodeset="/data/member/is_child" type="int" calculate="if(../age &lt; 18, 1, 0)"/>
      <bind nodeset="/data/member/in_school" type="string" required="true()" relevant="../age &gt;= 5 and ../is_child = 1"/>
      <bind nodeset="/data/member/weight" type="decimal" relevant="../age &lt; 5" constraint=". &gt; 1 and . &lt; 30"/>
      <bind nodeset="/data/member/illness/signs" type="string" required="true()"/>
      <bind nodeset="/data/member/illness/began" type="date" constraint=". &lt;= today()"/>
      <bind nodeset="/data/member/illness/days" type="int" constraint=". &gt; 0"/>
      <bind nodeset="/data/size" type="int" calculate="count(/data/member)"/>
      <bind nodeset="/data/children" type="int" calculate="sum(/data/member/is_child)"/>
      <bind nodeset="/data/litres_each" type="int" calculate="int(/data/water/litres div /data/size)"/>
      <bind nodeset="/data/notes" type="string"/>
      <bind nodeset="/data/meta/instanceID" type="string" readonly="true()" jr:preload="uid"/>
    </model>
  </h:head>
  <h:body>
    <group ref="/data/place">
      <label>Place</label>
      <input ref="district"><label>District code</label></input>
      <select1 ref="village">
        <label>Village</label>
        <itemset nodeset="instance('villages')/root/item[district = /data/place/district]"><value ref="name"/><label ref="label"/></itemset>
      </select1>
      <input ref="position"><label>Where is the house?</label></input>
      <upload ref="house" mediatype="image/*"><label>The house</label></upload>
    </group>
    <group ref="/data/water">
      <label>Water</label>
      <select1 ref="source">
        <label>Where does it come from?</label>
        <item><value>tap</value><label>A tap</label></item>
        <item><value>well</value><label>A well</label></item>
        <item><value>river</value><label>A river</label></item>
        <item><value>rain</value><label>Rain</label></item>
      </select1>
      <input ref="litres"><label>Litres a day</label></input>
      <select ref="treated">
        <label>How is it treated?</label>
        <item><value>boil</value><label>Boiled</label></item>
        <item><value>filter</value><label>Filtered</label></item>
        <item><value>chlorine</value><label>With chlorine</label></item>
        <item><value>sun</value><label>In the sun</label></item>
      </select>
      <upload ref="container" mediatype="image/*"><label>What it is kept in</label></upload>
    </group>
    <repeat nodeset="/data/member">
      <input ref="name"><label>Name</label></input>
      <input ref="age"><label>Age</label></input>
      <select1 ref="sex">
        <label>Sex</label>
        <item><value>f</value><label>Female</label></item>
        <item><value>m</value><label>Male</label></item>
      </select1>
      <select1 ref="in_school">
        <label>At school?</label>
        <item><value>yes</value><label>Yes</label></item>
        <item><value>no</value><label>No</label></item>
      </select1>
      <input ref="weight"><label>Weight in kg</label></input>
      <repeat nodeset="illness">
        <select ref="signs">
          <label>Signs</label>
          <item><value>fever</value><label>Fever</label></item>
          <item><value>cough</value><label>A cough</label></item>
          <item><value>rash</value><label>A rash</label></item>
          <item><value>diarrhoea</value><label>Diarrhoea</label></item>
        </select>
        <input ref="began"><label>When did it begin?</label></input>
        <input ref="days"><label>For how many days?</label></input>
      </repeat>
    </repeat>
    <input ref="/data/notes"><label>Notes</label></input>
  </h:body>
</h:html>
