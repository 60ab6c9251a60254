<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="64" tileheight="48" tilecount="6" columns="6">
 <tileoffset x="0" y="16"/>
 <image source="ground.png" width="384" height="48"/>
</tileset>
