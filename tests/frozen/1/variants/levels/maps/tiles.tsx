<tileset name="plain" tilewidth="8" tileheight="8" tilecount="4" columns="4">
 <tileoffset x="1" y="-2"/>
 <image source="tiles.png" width="32" height="8"/>
 <tile id="1" type="wall">
  <properties><property name="cost" type="int" value="7"/></properties>
  <objectgroup><object id="1" x="1" y="2" width="6" height="4"/></objectgroup>
 </tile>
 <tile id="2"><animation><frame tileid="2" duration="50"/><frame tileid="3" duration="120"/></animation></tile>
</tileset>
