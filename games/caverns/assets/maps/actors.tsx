<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="actors" tilewidth="32" tileheight="32" tilecount="56" columns="8" objectalignment="bottom">
 <properties>
  <property name="normal_map" type="file" value="../actors-normals.png"/>
 </properties>
 <image source="../actors.png" width="256" height="224"/>
 <tile id="0" type="start"/>
 <tile id="24" type="slime"/>
 <tile id="28" type="bat"/>
 <tile id="32" type="gem"/>
 <tile id="38" type="heart"/>
 <tile id="46" type="torch"/>
 <tile id="47" type="brazier"/>
 <tile id="48" type="door"/>
 <tile id="50" type="glow"/>
 <tile id="51" type="glow"/>
 <tile id="52" type="glow"/>
</tileset>
