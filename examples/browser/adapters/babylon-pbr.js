import { drawWith, scene } from "./babylon.js";

const material = new BABYLON.PBRMaterial("pbr", scene);
material.unlit = true;

export const describe = () => `Babylon.js ${BABYLON.Engine.Version}, PBRMaterial`;

/** This material takes its vertex colours as linear. @param {import("./picture.js").Picture} picture */
export const draw = (picture) => drawWith(picture, material, (stored) => stored.toLinearSpace());
